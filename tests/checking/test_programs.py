import pytest

import bpviz
from bpviz.files.examples import read_example
from tests.checking import students

RIGHT = students.function(read_example("mazur").network)


@pytest.mark.parametrize(
    ("rearrange", "words"),
    [(lambda layers: layers[::-1], "reversed"), (lambda layers: [each.T for each in layers], "transposed")],
)
def test_right_gradients_in_the_wrong_places_draw_a_remark(rearrange, words):
    result = bpviz.check("mazur", lambda *arguments: [rearrange(part) for part in RIGHT(*arguments)])
    assert (result["ok"], result["causes"]) == (False, [])
    assert [words in remark for remark in result["remarks"]] == [True]


def test_a_program_for_another_network_is_told_what_this_one_is():
    result = bpviz.check("course", RIGHT)
    assert (result["ok"], result["causes"], result["remarks"]) == (False, [], [])
    assert "tanh hidden units, linear output" in str(result)
