"""Judging levels: audits and their report, checks that levels climb, and sweeps of a curve."""
