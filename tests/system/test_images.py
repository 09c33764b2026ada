"""Files from other encoders, through the daemon. The unit tests cover the pixels of each form."""

import subprocess

import numpy
import pytest
from PIL import Image

import pictures

VIEW = pictures.pixels("corridor", 20)


def ask(environment, image):
    return environment.post("/predict", image)


def turned(kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    return pictures.encode(VIEW.transpose(Image.Transpose.ROTATE_90), kind, exif=exif)


def through_ffmpeg(*options):
    return subprocess.run(["ffmpeg", "-v", "error", "-i", "-", *options, "-f", "image2pipe", "-"],
                          input=pictures.encode(VIEW, "PNG"), stdout=subprocess.PIPE,
                          check=True).stdout


LOSSLESS = {
    "bmp": lambda: pictures.encode(VIEW, "BMP"),
    "bmp with alpha": lambda: pictures.encode(VIEW.convert("RGBA"), "BMP"),
    "png with alpha": lambda: pictures.encode(VIEW.convert("RGBA"), "PNG"),
    "turned png": lambda: turned("PNG"),
    "ppm": lambda: pictures.encode(VIEW, "PPM"),
    "interlaced png": lambda: through_ffmpeg("-c:v", "png", "-flags", "+ildct"),
}

LOSSY = {
    "progressive": lambda: pictures.encode(VIEW, progressive=True),
    "cmyk": lambda: pictures.encode(VIEW.convert("CMYK")),
    "grey": lambda: pictures.encode(VIEW.convert("L")),
    "turned": lambda: turned("JPEG"),
    "palette": lambda: pictures.encode(VIEW.quantize(), "PNG"),
    "large": lambda: pictures.encode(VIEW.resize((4000, 3000))),
    "ffmpeg's 4:2:2": lambda: through_ffmpeg("-c:v", "mjpeg", "-q:v", "2", "-pix_fmt", "yuvj422p"),
    "ffmpeg's 4:4:4": lambda: through_ffmpeg("-c:v", "mjpeg", "-q:v", "2", "-pix_fmt", "yuvj444p"),
}


@pytest.mark.parametrize("form", LOSSLESS)
def test_a_lossless_form_gives_the_same_answer(shared_taught, form):
    clean = ask(shared_taught, pictures.encode(VIEW, "PNG"))
    assert ask(shared_taught, LOSSLESS[form]()) == clean


@pytest.mark.parametrize("form", LOSSY)
def test_a_lossy_form_gives_the_same_best_guess(shared_taught, form):
    assert ask(shared_taught, LOSSY[form]())["candidates"][0]["place"] == "corridor"


def test_a_covered_lens_is_no_place(shared_taught):
    noise = numpy.random.default_rng(1).normal(4, 3, (480, 640, 3)).clip(0, 255)
    answer = ask(shared_taught, pictures.encode(Image.fromarray(noise.astype(numpy.uint8))))
    assert answer["place"] is None and answer["blank"]


@pytest.mark.parametrize("body, status, words", [
    (pictures.encode(VIEW, "WEBP"), 415, "WebP"),
    (pictures.encode(VIEW)[:-500], 400, "cut short"),
    (b"P5 9000 9000 255\n", 413, "megapixels"),
    (b"frame.jpg", 400, "@"),
], ids=["webp", "cut", "huge", "name"])
def test_a_refusal_names_its_cause(shared_taught, body, status, words):
    assert words in shared_taught.post("/predict", body, expect=status)["detail"]
