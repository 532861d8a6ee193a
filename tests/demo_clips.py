"""A few seconds of the demo video, with its people and their words."""

from pathlib import Path

import av

DEMO = Path(__file__).parents[1] / "demo" / "videos" / "evening_news.mp4"
HOST, GUEST = (1.6, 8.0), (38.9, 44.4)
"""When Nora Whitfield, and Edith Marlowe, speak under their captions."""


def cut(path, start_s, end_s):
    with av.open(DEMO) as demo, av.open(path, "w") as clip:
        picture, sound = demo.streams.video[0], demo.streams.audio[0]
        streams = {
            av.VideoFrame: clip.add_stream("libx264", 25, {"preset": "ultrafast"}),
            av.AudioFrame: clip.add_stream("aac", sound.codec_context.rate, layout=sound.codec_context.layout.name),
        }
        streams[av.VideoFrame].codec_context.width, streams[av.VideoFrame].codec_context.height = (
            picture.codec_context.width,
            picture.codec_context.height,
        )
        for frame in demo.decode(picture, sound):
            if start_s <= frame.time < end_s:
                frame.pts -= round(start_s / frame.time_base)
                clip.mux(streams[type(frame)].encode(frame))
        for stream in streams.values():
            clip.mux(stream.encode())
    return path
