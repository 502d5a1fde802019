"""Quiet sounds, synthesised from decaying tones. Without an audio device there are none."""

import math
import os
from array import array
from typing import NamedTuple

import pygame

from games.plumbing.system import may_have_sound

SAMPLE_RATE = 22_050
ATTACK_SECONDS = 0.0015
DECAYS_HEARD = 7


class Tone(NamedTuple):
    hertz: float
    loudness: float
    decay: float
    """Seconds in which it falls to 1/e."""
    start: float = 0


SOUNDS = {
    "move": (Tone(210, 0.16, 0.018), Tone(560, 0.10, 0.010), Tone(1350, 0.05, 0.005)),
    "capture": (Tone(880, 0.10, 0.008), Tone(170, 0.18, 0.024, 0.03), Tone(640, 0.1, 0.012, 0.03)),
    "notice": (Tone(660, 0.07, 0.06), Tone(1320, 0.02, 0.03)),
    "end": (Tone(392, 0.07, 0.11), Tone(494, 0.07, 0.11, 0.1), Tone(587, 0.07, 0.16, 0.2)),
}


def synthesise(tones: tuple[Tone, ...]) -> bytes:
    """Mix tones into 16-bit mono samples."""
    seconds = max(tone.start + DECAYS_HEARD * tone.decay for tone in tones)
    samples = [0.0] * (round(seconds * SAMPLE_RATE) + 1)
    for hertz, loudness, decay, start in tones:
        first = int(start * SAMPLE_RATE)
        for index in range(int(DECAYS_HEARD * decay * SAMPLE_RATE)):
            age = index / SAMPLE_RATE
            envelope = min(age / ATTACK_SECONDS, 1) * math.exp(-age / decay)
            samples[first + index] += loudness * envelope * math.sin(math.tau * hertz * age)
    return array("h", (round(sample * 32_767) for sample in samples)).tobytes()


class Speaker:
    """Plays the sounds, once `open` has found a device."""

    def __init__(self) -> None:
        self.sounds: dict[str, pygame.mixer.Sound] = {}

    def open(self) -> None:
        """Look for a device, which can be slow."""
        if not (os.environ.get("SDL_AUDIODRIVER") or may_have_sound()):
            return
        try:
            pygame.mixer.init(SAMPLE_RATE, -16, 1, 512, allowedchanges=0)
        except (pygame.error, NotImplementedError):
            return
        self.sounds = {
            name: pygame.mixer.Sound(buffer=synthesise(tones)) for name, tones in SOUNDS.items()
        }

    def play(self, name: str) -> None:
        if name in self.sounds:
            self.sounds[name].play()
