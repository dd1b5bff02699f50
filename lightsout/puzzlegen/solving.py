"""`puzzlegen --solve`."""

import json
from pathlib import Path

import typer

from lightsout.design.words import counted
from lightsout.errors import warn
from lightsout.gravity import Answer, Direction, GravityLevel, Outcome, read_levels, solve_all
from lightsout.gravity.rules import moments
from lightsout.puzzlegen.gravity_game import GravityGame
from lightsout.puzzlegen.settings import Config


def print_solutions(path: Path, config: Config, *, as_json: bool, any_first_move: bool) -> None:
    levels, game, knobs = read_levels(path), GravityGame(config), config.gravity
    answers = solve_all(
        levels,
        max_moves=knobs.max_solve_moves,
        max_states=knobs.max_visited_states,
        any_first_move=any_first_move,
    )
    for number, (level, answer) in enumerate(zip(levels, answers, strict=True), 1):
        score = None if answer.solution is None else game.grade(level, answer.solution).difficulty
        if answer.solution and _matches_at_rest(level, Direction.parse(answer.solution[0])):
            warn(
                f"level {number}: the first move of {answer.solution} matches gems though nothing "
                "moves; Grav-85 matches only after something has moved, and may not win this way"
            )
        if as_json:
            record = {"optimal": answer.optimal, "solution": answer.solution, "difficulty": score}
            typer.echo(json.dumps(record | {"outcome": str(answer.outcome)}))
        else:
            typer.echo(f"level {number}: {_description(level)}: {_verdict(answer, score, config)}")


def _matches_at_rest(level: GravityLevel, move: Direction) -> bool:
    return bool(next(moments(level, move)).vanishing)


def _description(level: GravityLevel) -> str:
    pieces = f"{counted(len(level.gems), 'gem')}, {counted(len(level.crates), 'crate')}"
    return f"{level.width}×{level.height}, {pieces}"


def _verdict(answer: Answer, score: float | None, config: Config) -> str:
    match answer.outcome:
        case Outcome.SOLVED:
            return (
                f"optimal {answer.optimal} ({answer.solution or 'no gems'}), difficulty {score:.4f}"
            )
        case Outcome.UNSOLVABLE:
            return "proven unsolvable"
        case Outcome.TOO_DEEP:
            return (
                f"too deep: no solution within max_solve_moves = {config.gravity.max_solve_moves}"
            )
        case Outcome.GAVE_UP:
            return f"gave up at max_visited_states = {answer.states}; it may be solvable"
