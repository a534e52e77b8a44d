"""Makes parts.csv and sensors.csv, the synthetic data of two examples, in the current folder."""

import math
import random

# Mean length (mm), width (mm) and mass (g) of each kind of part.
PARTS = {"bolt": (30, 10, 12), "nut": (9, 14, 10), "washer": (4, 19, 4)}


def parts(rng):
    yield "length,width,mass,kind"
    for kind in list(PARTS) * 60:
        sizes = (mean * rng.lognormvariate(0, 0.13) for mean in PARTS[kind])
        yield ",".join(f"{size:.1f}" for size in sizes) + f",{kind}"


def sensors(rng):
    """A camera, turned by 30 degrees, and a radar both follow one object. -200 marks a dropout."""
    yield "clock,camera_u,camera_v,radar_x,radar_y"
    cos, sin = math.cos(math.radians(30)), math.sin(math.radians(30))
    for second in range(400):
        x, y = 12 + 4 * math.sin(second / 9), 3 * math.sin(second / 14)
        u = 640 + 80 * (cos * (x - 12) + sin * y) + rng.gauss(0, 2)
        v = 360 + 80 * (cos * y - sin * (x - 12)) + rng.gauss(0, 2)
        radar = f"{x + rng.gauss(0, 0.05):.2f},{y + rng.gauss(0, 0.05):.2f}"
        if rng.random() < 0.02:
            radar = "-200,-200"
        yield f"09:{second // 60:02}:{second % 60:02},{u:.0f},{v:.0f},{radar}"


for table in (parts, sensors):
    with open(f"{table.__name__}.csv", "w", encoding="utf-8") as file:
        file.writelines(line + "\n" for line in table(random.Random(1)))
