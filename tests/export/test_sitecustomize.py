import dataclasses

from lightsout.export import sitecustomize


def point_class():
    return dataclasses.make_dataclass("Point", ["x", "y"], frozen=True)


def test_a_dataclass_is_made_from_kept_bytecode_with_no_compiling(monkeypatch):
    monkeypatch.setattr(dataclasses, "exec", exec, raising=False)  # so that it is undone
    sitecustomize.reuse_dataclass_code(methods := {})
    point_class()
    assert methods
    sitecustomize.reuse_dataclass_code(dict(methods))
    monkeypatch.setattr(sitecustomize, "compile", None, raising=False)
    point = point_class()
    assert repr(point(1, 2)) == "Point(x=1, y=2)"
    assert point(1, 2) == point(1, 2) != point(2, 1)
