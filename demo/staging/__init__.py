"""Stages short television programmes, with exact reference annotations. Needs no system FFmpeg and no fonts.

show = Show()
show.cut(still(photo), seen=["Ann Lee"])
show.overlay(lower_third("Ann Lee", "Harbour pilot"), seconds=4, after_s=0.5)
show.say("Ann Lee", samples)
show.write(Path("show.mp4"))
"""

from .encoding import SAMPLE_RATE, Samples
from .graphics import Graphic, corner_tag, headline, lower_third, ticker
from .pictures import SIZE, Instant, Picture, footage, side_by_side, still, zoom
from .puppet import Puppet, acting
from .show import Show
from .sounds import read_sound

__all__ = [
    "SAMPLE_RATE",
    "SIZE",
    "Graphic",
    "Instant",
    "Picture",
    "Puppet",
    "Samples",
    "Show",
    "acting",
    "corner_tag",
    "footage",
    "headline",
    "lower_third",
    "read_sound",
    "side_by_side",
    "still",
    "ticker",
    "zoom",
]
