"""Shows frames in a window, for the `human` render mode."""

import os

import numpy as np

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
import pygame

_clock = pygame.time.Clock()


def show(frame: np.ndarray, title: str, fps: int) -> None:
    """Show an RGB frame, opening the window if need be, and wait so as to keep to `fps` frames a second."""
    size = frame.shape[1], frame.shape[0]
    pygame.display.init()
    screen = pygame.display.get_surface()
    if screen is None or screen.get_size() != size:
        screen = pygame.display.set_mode(size)
    pygame.display.set_caption(title)
    pygame.surfarray.blit_array(screen, frame.swapaxes(0, 1))
    pygame.event.pump()
    pygame.display.flip()
    _clock.tick(fps)


def close() -> None:
    """Close the window, if it is open."""
    pygame.display.quit()
