format: jb-book
root: book/index
parts:
  # Sphinx numbers from 1, so chapter 0 has its number in its title.
  - caption: Start here
    chapters:
      - file: book/hardware
  - caption: Chapters
    numbered: 1
    chapters:
      - file: book/stream
      - file: book/latency
      - file: book/causality
      - file: book/races
        sections:
          - file: book/warps
          - file: book/puzzles
      - file: book/offsets
      - file: book/records
      - file: book/investigation
      - file: book/overlap
  - caption: At the end
    chapters:
      - file: book/summary
      - file: book/glossary
      - file: book/sources
  - caption: Manual
    chapters:
      - file: docs/teaching
        sections:
          - file: docs/labs/stream
          - file: docs/labs/latency
          - file: docs/labs/causality
          - file: docs/labs/races
          - file: docs/labs/offsets
          - file: docs/labs/records
          - file: docs/labs/investigation
          - file: docs/labs/overlap
      - file: docs/assignments
      - file: docs/exams
      - file: docs/slides
      - file: docs/hosting
      - file: docs/commands
        sections:
          - file: docs/stream
          - file: docs/latency
          - file: docs/causality
          - file: docs/races
          - file: docs/warps
          - file: docs/playground
          - file: docs/puzzles
          - file: docs/offsets
          - file: docs/records
          - file: docs/investigation
          - file: docs/overlap
      - file: docs/api
      - file: docs/development
        sections:
          - file: docs/writing
          - file: docs/panels
      - file: docs/benchmarks
