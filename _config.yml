title: Queues, Clocks and Races
author: the Queues, Clocks and Races authors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [.*, _build, benchmarks, build, dist, labs, my-labs, src, tests]

execute:
  # `cache` would keep a page's old output after a module changed.
  execute_notebooks: force
  timeout: 300

parse:
  myst_enable_extensions: [attrs_block, colon_fence, deflist, dollarmath]

html:
  use_repository_button: false
  home_page_in_navbar: true

sphinx:
  config:
    # In full, to leave out sphinx_thebe, which names a CDN. Without sphinx_comments, -W fails.
    extensions:
      - jupyter_book
      - labcore.course.editions.slides.extension
      - labcore.course.extension
      - labcore.course.lite.extension
      - myst_nb
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_external_toc
      - sphinx_multitoc_numbering
      - sphinx_togglebutton
    autodoc_member_order: bysource
    default_role: literal
    python_use_unqualified_type_names: true
    autodoc_typehints_format: short
    toc_object_entries: false
    html_context:
      default_mode: auto
    html_theme_options:
      home_page_in_toc: true
      use_download_button: false
      search_bar_text: Search the book
    html_math_renderer: typeset
    myst_heading_anchors: 3
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
