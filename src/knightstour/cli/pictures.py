"""The flags that choose how a picture looks. Each is a keyword of `api.output.save`, with the same default.

numbers: NumbersOption = None, gradient: GradientOption = True, plotter: PlotterOption = False,
pixels: PixelsOption = None, title: TitleOption = None
"""

from typing import Annotated

from typer import Option

NumbersOption = Annotated[
    bool | None,
    Option("--numbers/--no-numbers", help="Number the steps in a picture. Small boards do by default."),
]
GradientOption = Annotated[
    bool, Option("--gradient/--no-gradient", help="Colour the path from start to end, or in one ink.")
]
PlotterOption = Annotated[
    bool, Option("--plotter", help="Make the .svg one unbroken stroke and nothing else, for a pen plotter.")
]
PixelsOption = Annotated[int | None, Option("--pixels", metavar="N", help="The picture's longer side.")]
TitleOption = Annotated[
    str | None, Option("--title", metavar="TEXT", help='The heading of the picture; "" for the board alone.')
]
