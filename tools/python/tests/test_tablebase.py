"""Making, checking and asking a tablebase."""

import _thread
import random
import re
import threading
from pathlib import Path
from xml.etree import ElementTree

import minitb
import pytest

PAWN = "4/k1P1/2K1/4 w"


def test_the_example_in_the_readme(folder, monkeypatch, capsys):
    readme = (Path(__file__).parent.parent / "README.md").read_text(encoding="utf-8")
    monkeypatch.chdir(folder.parent)
    random.seed(1)
    exec(re.search(r"```python\n(.*?)```", readme, re.DOTALL)[1], {})  # noqa: S102
    keeps, fastest = map(int, re.findall(r"(\d+)%", capsys.readouterr().out))
    assert 0 < fastest < keeps < 100


def test_a_probe_has_its_moves_and_draws_itself(tablebase):
    probe = tablebase.probe(PAWN)
    assert (probe.result, probe.plies, len(probe.moves)) == ("win", 3, 9)
    best, *_, worst = probe.moves
    assert (best.uci, best.san, best.plies, best.is_best) == ("c3c4r", "c4=R", 3, True)
    assert (worst.result, worst.plies, worst.is_best) == ("draw", None, False)
    assert tablebase.best_line(PAWN) == ["c3c4r", "a3a2", "c4a4"]
    assert tablebase.probe(probe.position.play("c4=Q")).plies is None
    assert {probe.position} == {minitb.Position(f"{PAWN} - - 0 1")}
    for drawn, caption in [(probe, "wins in 3 plies"), (probe.position, "to move")]:
        picture = ElementTree.fromstring(drawn._repr_svg_())
        men = [part.get("data-piece") for part in picture.iterfind(".//*[@data-piece]")]
        assert men == ["K", "k", "P"] and caption in "".join(picture.itertext())


def test_a_missing_table_comes_with_a_call_that_makes_it(tmp_path):
    tablebase = minitb.Tablebase(tmp_path, pieces="QRP", metric="dtz")
    with pytest.raises(minitb.MissingTableError, match="DTZ table for KPvK") as raised:
        tablebase.probe(PAWN)
    eval("tablebase." + str(raised.value).split("`")[1])
    assert tablebase.probe(PAWN).plies == 1
    results, plies = tablebase.values([PAWN, "k3/4/1K2/3N w"])
    assert (results.tolist(), plies.tolist()) == ([1, minitb.ILLEGAL], [1, -1])
    any_metric = minitb.Tablebase(tmp_path, pieces="QRP").probe(PAWN)
    assert (any_metric.result, any_metric.plies) == ("win", None)


def test_generate_verify_and_count_agree_and_damage_is_an_exception(tmp_path):
    tablebase, reports = minitb.Tablebase(tmp_path), []
    assert len(tablebase.generate(men=3, progress=reports.append)) == 11
    assert reports[-1].done == reports[-1].total > 0
    assert tablebase.verify() == minitb.count(men=3) == 21 + 3378
    assert minitb.count(men=3, what="checkmates", by="men") == {2: 0, 3: 19}
    assert minitb.count("KvK", by="table") == {"KvK": 21}

    (file,) = tmp_path.rglob("KPvK.*.mtb")
    file.write_bytes(file.read_bytes()[:-1])
    with pytest.raises(minitb.CheckError, match="cut short"):
        tablebase.verify()
    with pytest.raises(minitb.DamagedTableError, match=re.escape(file.name)):
        minitb.Tablebase(tmp_path).values([PAWN])
    tablebase.generate(men=3)
    assert tablebase.probe(PAWN).plies == 3


def test_ctrl_c_and_an_exception_stop_the_work_and_keep_what_is_done(tmp_path):
    tablebase = minitb.Tablebase(tmp_path)

    def interrupt_once_two_men_are_done(_):
        if any(tmp_path.rglob("KvK.*.mtb")):
            _thread.interrupt_main()

    with pytest.raises(KeyboardInterrupt):
        tablebase.generate(men=6, progress=interrupt_once_two_men_are_done)
    with pytest.raises(ZeroDivisionError):
        tablebase.generate(men=6, progress=lambda _: 1 / 0)
    assert tablebase.verify(men=2) == 21
    assert not any(tmp_path.rglob("6-men/*.mtb"))


def test_another_thread_runs_while_it_works(tmp_path):
    # With the GIL held, the timer could not end the search.
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        minitb.Tablebase(tmp_path).solve("rnbqk/ppppp/5/PPPPP/RNBQK w", 60)


def test_solve_gives_only_what_it_has_proved(tmp_path):
    tablebase = minitb.Tablebase(tmp_path)
    found = tablebase.solve(PAWN, 60)
    assert (found.result, found.plies, found.exact) == ("win", 3, True)
    assert found.line == ["c3c4r", "a3a2", "c4a4"]
    assert tablebase.solve("rnbqk/ppppp/5/PPPPP/RNBQK w", 0.01).result == "unknown"


def test_a_sample_is_that_of_the_command(tablebase, folder, command):
    flags = ["--count=50", "--seed=3", "--plies=5", "--pawns=1", f"--dir={folder}"]
    drawn = tablebase.sample(50, seed=3, plies=5, pawns=1)
    assert drawn == command("sample", *flags).splitlines()
    common = ["--count=50", "--seed=3", "--men=3", f"--dir={folder}"]
    for flag, option in [
        ("--playable", {"playable": True}),
        ("--critical", {"critical": True}),
        ("--split=90..100", {"split": (90, 100)}),
    ]:
        drawn = tablebase.sample(50, seed=3, men=3, **option)
        assert drawn == command("sample", flag, *common).splitlines()
        assert drawn != tablebase.sample(50, seed=3, men=3)


@pytest.mark.parametrize(
    ("call", "exception", "cause"),
    [
        (lambda it: it.probe("k3/4/4/R2K w"), ValueError, "is in check"),
        (lambda it: it.generate(board="9x9"), minitb.InputError, "3x3 to 8x8"),
        (lambda it: it.generate(men=7, memory=1000), minitb.ResourceError, "memory"),
        (lambda it: it.generate(mens=3), TypeError, "mens"),
        (lambda it: it.sample(1, result="won"), minitb.InputError, "win, draw, loss"),
        (lambda it: it.sample(1, split=(90, 10)), minitb.InputError, "percentages"),
        (lambda it: it.sample(1, split=(-1, 900)), minitb.InputError, "percentages"),
        (lambda it: it.verify(board="5x5"), minitb.MissingTableError, "generate"),
        (lambda it: it.solve(PAWN, -1), minitb.InputError, "seconds"),
    ],
)
def test_errors_are_exceptions(tablebase, call, exception, cause):
    with pytest.raises(exception, match=cause):
        call(tablebase)
