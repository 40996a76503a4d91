"""The options of `bpviz export`."""

import re
from argparse import ArgumentParser, ArgumentTypeError

_LEAST_SIDE, _MOST_SIDE, _MOST_RATIO = 100, 8192, 4


def add_export_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", metavar="OUT", required=True, help="the file; its ending picks the format")
    add(
        "--view",
        type=str.lower,
        default="network",
        help="as .png, .svg or .pdf: network (the default), window, formula, or a tab such as error, fit or "
        "gradient-sizes; steps is the whole next update as .pdf, .gif or .tex; "
        "worksheet is an exercise as .pdf",
    )
    add("--step", metavar="N", type=_count, default=0, help="unit steps to take first (default: 0)")
    add("--size", metavar="WxH", type=_size, default=(1920, 1080), help="in pixels (default: 1920x1080)")
    add("--variants", metavar="N", type=_count, help="of a worksheet (default: 1)")
    add("--notation", choices=("delta", "matrix"), help="(default: the project's own, else delta)")
    add("--dark", action="store_true", help="use the dark theme")


def _count(text: str) -> int:
    if not re.fullmatch(r"\s*\d{1,7}\s*", text):
        raise ArgumentTypeError(f"must be a whole number from 0 to 9999999, not {text!r}")
    return int(text)


def _size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text)):
        raise ArgumentTypeError(f"must be a width and a height such as 1920x1080, not {text!r}")
    size = int(match[1]), int(match[2])
    if min(size) < _LEAST_SIDE or max(size) > _MOST_SIDE or max(size) > _MOST_RATIO * min(size):
        raise ArgumentTypeError(
            f"each side must be {_LEAST_SIDE} to {_MOST_SIDE} pixels, "
            f"and at most {_MOST_RATIO} times the other, not {text!r}"
        )
    return size
