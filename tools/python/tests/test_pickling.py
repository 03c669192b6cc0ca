"""Results and exceptions on their way between processes."""

import multiprocessing
import pickle
from operator import methodcaller

import minitb
import numpy as np
import pytest

PAWN = "4/k1P1/2K1/4 w"
EXPORTED = [getattr(minitb, name) for name in minitb.__all__]
CLASSES = {each for each in EXPORTED if isinstance(each, type)}


def contents(result):
    """All that a user can read of an object."""
    names = [name for name in dir(result) if name[0] != "_" or name == "_repr_svg_"]
    values = {name: getattr(result, name, None) for name in names}
    svg = values.pop("_repr_svg_", str)()
    data = {name: value for name, value in values.items() if not callable(value)}
    return type(result), repr(result), svg, data


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_an_object_of_every_class_comes_back_the_same(tablebase, tmp_path, protocol):
    probe, reports = tablebase.probe(PAWN), []
    minitb.Tablebase(tmp_path).generate(men=2, progress=reports.append)
    results = [probe, probe.position, *probe.moves, tablebase.solve(PAWN, 60)]
    objects = [
        *results,
        tablebase,
        reports[-1],
        tablebase.values([PAWN]),
        tablebase.move_values([PAWN]),
        *(each("why") for each in CLASSES if issubclass(each, Exception)),
    ]
    assert set(map(type, objects)) == CLASSES
    copies = pickle.loads(pickle.dumps(objects, protocol))
    for copy, original in zip(copies, objects, strict=True):
        np.testing.assert_equal(contents(copy), contents(original))
    assert set(copies[: len(results)]) == set(results)
    assert copies[0] != tablebase.probe(probe.position.play("c4=R"))


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_workers_hand_back_results_and_exceptions(tablebase, method):
    with multiprocessing.get_context(method).Pool(1) as pool:

        def remotely(*call):
            return pool.apply_async(methodcaller(*call), [tablebase]).get(120)

        assert remotely("probe", PAWN) == tablebase.probe(PAWN)
        assert remotely("solve", PAWN, 60).line == ["c3c4r", "a3a2", "c4a4"]
        assert remotely("move_values", [PAWN]).uci[0] == "c3c4r"
        with pytest.raises(minitb.MissingTableError, match="generate"):
            remotely("probe", "k4/5/5/5/3RK w")
        with pytest.raises(minitb.InputError, match="is in check"):
            remotely("probe", "k3/4/4/R2K w")
