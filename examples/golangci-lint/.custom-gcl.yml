version: v2.15.0
plugins:
  - module: github.com/mapmutcheck/mapmutcheck
    import: github.com/mapmutcheck/mapmutcheck/golangci-plugin
    version: latest
