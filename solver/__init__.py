"""The AHC067 submission lives in main.py; this file only lets the wheel carry it."""

from harness.shadowing import give_way

give_way(__name__)
