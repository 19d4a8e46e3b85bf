"""The colours of a plan, the same in `ahc show` and in the report's replay."""

WALL, UNWALKED = "#334155", "#cfdae8"
HEAT = ("#fffef5", "#fcc27c")  # Of the least and the most walked cell; pale, so that marks show.
BITS = (
    "#2563eb",
    "#dc2626",
    "#059669",
    "#9333ea",
    "#c2570c",
    "#0891b2",
    "#db2777",
    "#65840d",
    "#7c4a21",
    "#111827",
)


def bit_colour(bit: int) -> str:
    """The colour of a bit's doors and switches."""
    return BITS[bit % len(BITS)]
