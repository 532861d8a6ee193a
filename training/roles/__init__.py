"""Fitting role models: the shipped one on transcripts and a few videos, and a user's own on their videos."""

from .from_folder import labelled_videos, train_roles
from .labels import LabelledVideo

__all__ = ["LabelledVideo", "labelled_videos", "train_roles"]
