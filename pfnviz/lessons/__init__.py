"""Lessons: what each page of the course holds, as plain values."""
