"""Judging levels: their features, audits of packs, and playtests."""
