import re

import numpy as np
import pytest

from bpviz.errors import Refusal
from bpviz.files.matrices import read_matrix, the_one_that

MATRIX = [[0.5, -1.25, 3], [0.001, 0, -0.75]]


@pytest.mark.parametrize(
    "text",
    [
        "0.5\t-1.25\t3\r\n0.001\t0\t-0.75\r\n",
        "0,5\t-1,25\t3\n1E-03\t0\t-0,75",
        "\t0.5\t-1.25\t3\t\n\t\t\t\t\n\t0.001\t0\t-0.75\t\n",
        "\ufeff  0.5   −1.25  +3\n\n  .001  0\u00a0 –0.75\n\n",
        "0,5 -1,25 3\n0,001 0 -0,75",
        "0.5,-1.25,3\n0.001,0,-0.75",
        "0.5, -1.25, 3,\n0.001, 0, -0.75,",
        '"0,5","-1,25",3\n"0,001",0,"-0,75"',
        "0,5;-1,25;3\n0,001;0;-0,75",
        "1/2 -5/4 3; 1/1000 0 -3/4",
        "0.5 -1.25 3;\n0.001 0 -0.75;",
        "[[0.5,-1.25,3],[0.001,0,-0.75]]",
        "[\n  [\n    0.5,\n    -1.25,\n    3\n  ],\n  [0.001, 0, -0.75]\n]",
        "[[ 5.00e-01 -1.25e+00\n   3.00e+00]\n [ 1.00e-03  0.00e+00 -7.50e-01]]",
        "array([[ 0.5  , -1.25 ,  3.   ],\n       [ 0.001,  0.   , -0.75 ]], dtype=float32)",
        "W1 = np.array([[0.5, -1.25, 3], [1e-3, 0, -0.75]])",
        "Parameter containing:\ntensor([[0.5, -1.25, 3],\n  [0.001, 0, -0.75]], requires_grad=True)",
        "[[np.float64(0.5), -1.25, 3], [0.001, 0, np.float64(-0.75)]]",
        "W = [0.5 -1.25 3; 0.001 0 -0.75];",
        "[0.5, -1.25, 3\n 0.001, 0, -0.75]",
        "W =\n\n    0.5000   -1.2500    3.0000\n    0.0010         0   -0.7500\n",
        "# weights\n0.5 -1.25 3\n0.001 0 -0.75",
        r"0.5 & -1.25 & 3 \\ 0.001 & 0 & - 0.75 \\",
        r"$W^{[1]} = \begin{bmatrix} \frac{1}{2} & -1.25 & 3 \\[2pt] 0.001 & 0 & -\frac{3}{4} \end{bmatrix}$",
        r"\left(\begin{array}{rrr} 0{,}5 & -1{,}25 & 3 \\ 0{,}001 & 0 & -0{,}75 \end{array}\right)",
    ],
)
def test_a_matrix_is_read_as_people_copy_it(text):
    assert [reading.tolist() for reading in read_matrix(text, 6)] == [MATRIX]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "no numbers"),
        ("1 2\n3", "2 in row 1, but 1 in row 2"),
        ("1\t\t3\n4\t5\t6", "row 1, column 2 is empty"),
        ("a\tb\n1\t2", "“a” in row 1, column 1 is not a number"),
        ("1,234\t2\n3\t4", "1.234 or 1234"),
        ("1.234\t0,5", "one decimal mark"),
        ("1 234,5\t2", "“1 234,5” in row 1, column 1 is not a number; leave out the mark for thousands"),
        ("(0.5)\t2", "“(0.5)” in row 1, column 1 is not a number; write a negative number with a minus"),
        ("10² 2", "“10²”"),
        ("1_0 2", "“1_0”"),
        ("nan 2", "“nan”"),
        ("1e999 2", "not a finite number"),
        ("1/0 2", "not a finite number"),
        ("[1 - 2]", "“-”"),
        ("[1 2; 3 4]'", "“'” stands outside"),
        ("np.array([[1, 2], [3, 4]]).T", "is not a number"),
        ("1.0e-03 *\n1 2\n3 4", "“*”"),
        ("[[1, 2], [3, 4]", "bracket is missing"),
        ("[[[1, 2]], [[3]]]", "list of matrices"),
        ("[[1 2 ... 8 9]]", "left out"),
        ("2*3 4", "“2*3”"),
        pytest.param("1 " * 20_000, "far too long", id="long"),
    ],
)
def test_what_could_be_misread_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refusal, match=re.escape(cause)):
        read_matrix(text, 6)


def test_the_wanted_shape_decides_what_a_comma_means():
    readings = read_matrix("1,5\n2,5", 6)
    assert the_one_that(lambda each: each.shape == (2, 1), readings).tolist() == [[1.5], [2.5]]
    assert the_one_that(lambda each: each.shape == (2, 2), readings).tolist() == [[1, 5], [2, 5]]
    assert the_one_that(lambda each: each.shape == (3, 2), readings) is None
    with pytest.raises(Refusal, match="decimal marks or separate"):
        the_one_that(lambda each: len(each) == 2, readings)


def test_a_comma_before_a_leading_zero_is_a_decimal_mark():
    assert [reading.tolist() for reading in read_matrix("0,05\n0,1", 6)] == [[[0.05], [0.1]]]


@pytest.mark.parametrize("write", [str, repr, lambda matrix: str(matrix.tolist())])
def test_numpy_print_outs_are_read_to_their_last_digit(write):
    matrix = np.random.default_rng(0).normal(size=(10, 33))
    with np.printoptions(floatmode="unique"):
        (reading,) = read_matrix(write(matrix), matrix.size)
    assert (reading == matrix).all()
