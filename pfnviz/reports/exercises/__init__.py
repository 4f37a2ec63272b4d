"""Homework: the same exercises for all students, with other numbers for each.

    exercise   says what an exercise is
    paper      holds those on the paper, and `post` those on the post
    homework   lists them, poses them for each student, and makes the key
    sheet      draws one student's sheet
    folder     writes the files

To add an exercise, write its function in `paper` or `post`, and add it at the end of `homework.EXERCISES`.
"""
