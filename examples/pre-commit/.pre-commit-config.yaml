repos:
  - repo: https://github.com/mapmutcheck/mapmutcheck
    rev: main # pre-commit autoupdate pins this
    hooks:
      - id: mapmutcheck
