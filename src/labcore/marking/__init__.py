"""What an instructor hands out and marks: problem sheets, exams and assignments.

Read the files in this order:

- sheets.py: a sheet of questions, as text or as a page to print.
- papers.py, questions/: problem sheets and exams, and their questions of several parts.
- work.py, tasks/: one student's assignment, and each chapter's real task.
- roster.py: reading the list of students.
- answer_files.py: the files in which a student answers.
- course_folder.py: the instructor's folder, with its secret.
- handed_in.py: finding each student's files among those that were handed in.
- marks.py: marking them.
- results.py, charts.py: the table of marks, the pages of feedback, and the picture.
- fresh_cases.py: the arguments for the labs' hidden tests.
- commands.py: `problems`, `exam`, `assign` and `grade`.
"""
