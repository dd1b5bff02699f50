import random
from dataclasses import replace

import pytest

from lightsout import Board, InputError, Rules, solve
from lightsout.formats.links import pack_code, read_pack_code
from lightsout.formats.pack_file import read_packs
from lightsout.formats.rules_schema import stored_rules
from lightsout.packs import Level, Pack, level_id

PACKS = read_packs()
# Codes that people have been sent must go on opening.
KEPT = (
    "PACK1PDNJXOWC5XYJ4IQFY6KMIBMTULOCMNRPFXHUYKOJMBPJNEM2TGPFDQV4VS4CJMJEW"
    "WMGTUTEQYRYZOYOAFESNRX7Q4AHWJAXFA"
)
SPELT_OUT = (
    "PACK1PDNACMQAZX7ZLIKBUCJFURURQSSXO2LEORUAHJTIMVUWO2DUAOTHG5DBORSXGAVFO"
    "NUGC4DFURYGY5LTSGJQBRABXLBDEEAWBA"
)


def pack_of(boards):
    levels = (
        Level(n, b, solve(b).clicks, own_id=level_id("p", n)) for n, b in enumerate(boards, 1)
    )
    return Pack("p", "Für Ada", boards[0].rules, tuple(levels))


@pytest.mark.parametrize("pack", PACKS.values(), ids=PACKS)
def test_a_shipped_pack_travels_whole(pack):
    sent = read_pack_code(pack_code(pack))
    assert [replace(v, own_id="") for v in sent.levels] == [
        replace(v, own_id="") for v in pack.levels
    ]
    for name in ("title", "description", "thresholds"):
        assert getattr(sent, name) == getattr(pack, name)


def test_a_code_of_the_first_format_opens():
    pack = read_pack_code(KEPT)
    assert (pack.id, pack.title) == ("sent-eaee109f", "Für Ada")
    assert [(str(v.board), v.optimal) for v in pack.levels] == [
        ("010/111/010", 1),
        ("111/111/111", 5),
    ]


def test_the_id_follows_the_boards_and_not_the_title():
    pack = read_pack_code(KEPT)
    assert read_pack_code(pack_code(replace(pack, title="Other"))).id == pack.id
    assert read_pack_code(pack_code(replace(pack, levels=pack.levels[:1]))).id != pack.id


def test_equal_packs_have_one_code_however_their_rules_were_made():
    def code(**rules):
        pack_code.cache_clear()
        stored_rules.cache_clear()
        return pack_code(pack_of([Board.dark(Rules(3, 3, **rules)).after(4)]))

    assert code(shape="PLUS".lower(), wrap=0) == code()


def test_a_code_that_spells_out_the_plus_keeps_its_id():
    assert read_pack_code(SPELT_OUT).id == "sent-89e81630"


def test_a_slip_never_gives_another_pack():
    pack, refused = read_pack_code(KEPT), 0
    for at in range(len(KEPT)):
        for slip in (KEPT[:at], KEPT[:at] + "AB"[KEPT[at] == "A"] + KEPT[at + 1 :]):
            try:
                assert read_pack_code(slip) == pack  # the last letter has spare bits
            except InputError:
                refused += 1
    assert refused >= 2 * len(KEPT) - 2


@pytest.mark.parametrize(("count", "message"), [(51, "up to 50 levels"), (50, "1,800 characters")])
def test_a_long_pack_is_refused_by_its_limit(count, message):
    chance, dark = random.Random(1), Board.dark(Rules(10, 10, 5))
    boards = [dark.after(*chance.choices(range(100), k=150)) for _ in range(count)]
    with pytest.raises(InputError, match=message):
        pack_code(pack_of(boards))
