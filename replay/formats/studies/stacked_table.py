"""Stacked tables, for the module that still imports them from here."""

from replay.study.stacked import StackedTable as StackedTable
