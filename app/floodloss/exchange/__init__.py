"""Depth-damage curves in the files of Delft-FIAT, DamageScanner and CLIMADA."""
