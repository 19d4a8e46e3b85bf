"""The AHC067 submission lives in main.py; this file only lets the wheel carry it."""
