version: "2"

run:
  relative-path-mode: gomod

linters:
  default: standard
  enable:
    - bidichk
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - godox
    - intrange
    - makezero
    - mirror
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  exclusions:
    presets:
      - std-error-handling
  settings:
    gocritic:
      disabled-checks:
        - ifElseChain # the standards' algorithms read as chains
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,testing.TB"}]
        - name: error-return
        - name: file-length-limit
          arguments: [{max: 700}]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
    # The layers of docs/architecture.md. Imports point down only; tests may reach up.
    depguard:
      rules:
        engine:
          list-mode: lax
          files: ["**/internal/engine/*.go", "!$test"]
          deny:
            - {pkg: wraith, desc: imports point down only}
        network:
          list-mode: lax
          files: ["**/internal/network/**", "!$test"]
          allow:
            - wraith/internal/engine$
            - wraith/internal/network
            - wraith/internal/web/ascii
            - wraith/internal/web/csp
            - wraith/internal/web/httprules
            - wraith/internal/web/mimetype
            - wraith/internal/web/textcodec
            - wraith/internal/web/weburl
            - wraith/internal/web/wtf8
          deny:
            - {pkg: wraith, desc: imports point down only}
        readers:
          list-mode: lax
          files: ["**/internal/snapshot/**", "**/internal/extract/**", "!$test"]
          allow:
            - wraith/internal/engine$
            - wraith/internal/snapshot
            - wraith/internal/extract
            - wraith/internal/web/ascii
            - wraith/internal/web/weburl
            - wraith/internal/web/wtf8
          deny:
            - {pkg: wraith, desc: imports point down only}
        web:
          list-mode: lax
          files: ["**/internal/web/**", "!**/scripttest/*", "!$test"]
          allow:
            - wraith/internal/engine$
            - wraith/internal/web/
          deny:
            - {pkg: wraith, desc: imports point down only}
        host:
          list-mode: lax
          files: ["**/internal/host/**", "!$test"]
          allow:
            - wraith/internal/engine$
            - wraith/internal/host
            - wraith/internal/network
            - wraith/internal/secret
            - wraith/internal/web/ascii
            - wraith/internal/web/httprules
            - wraith/internal/web/mimetype
            - wraith/internal/web/textcodec
            - wraith/internal/web/weburl
            - wraith/internal/web/wtf8
          deny:
            - {pkg: wraith, desc: imports point down only}
        chrome:
          list-mode: lax
          files: ["**/internal/engine/chrome/**", "!$test"]
          allow:
            - wraith/internal/engine$
            - wraith/internal/engine/chrome
            - wraith/internal/host
            - wraith/internal/network
            - wraith/internal/web/
          deny:
            - {pkg: wraith, desc: imports point down only}
        inproc:
          list-mode: lax
          files: ["**/internal/engine/inproc/**", "!$test"]
          allow:
            - wraith/internal/engine$
            - wraith/internal/engine/inproc
            - wraith/internal/web/
          deny:
            - {pkg: wraith, desc: imports point down only}
        worker:
          list-mode: lax
          files: ["**/internal/engine/worker/**", "!$test"]
          allow:
            - wraith/internal/engine$
            - wraith/internal/engine/inproc
            - wraith/internal/engine/worker
            - wraith/internal/footprint
            - wraith/internal/network
            - wraith/internal/web/
          deny:
            - {pkg: wraith, desc: imports point down only}
        services:
          list-mode: lax
          files: ["**/internal/crawl/**", "**/internal/search/**", "**/internal/cache/**", "**/internal/dedup/**", "**/internal/vault/**", "**/internal/secret/**", "**/internal/store/**", "!$test"]
          deny:
            - {pkg: wraith$, desc: imports point down only}
            - {pkg: wraith/internal/agent, desc: imports point down only}
            - {pkg: wraith/internal/cli, desc: imports point down only}
            - {pkg: wraith/internal/mcp, desc: imports point down only}
            - {pkg: wraith/internal/script, desc: imports point down only}
            - {pkg: wraith/internal/tools, desc: imports point down only}
        library:
          list-mode: lax
          files: ["${base-path}/*.go", "!$test"]
          deny:
            - {pkg: wraith/internal/agent, desc: imports point down only}
            - {pkg: wraith/internal/cli, desc: imports point down only}
            - {pkg: wraith/internal/mcp, desc: imports point down only}
            - {pkg: wraith/internal/script, desc: imports point down only}
            - {pkg: wraith/internal/tools, desc: imports point down only}
        callers:
          list-mode: lax
          files: ["**/internal/agent/**", "**/internal/script/**", "!$test"]
          deny:
            - {pkg: wraith/internal/cli, desc: imports point down only}
            - {pkg: wraith/internal/mcp, desc: imports point down only}
            - {pkg: wraith/internal/tools, desc: imports point down only}
        tools:
          list-mode: lax
          files: ["**/internal/tools/**", "!$test"]
          deny:
            - {pkg: wraith/internal/cli, desc: imports point down only}
            - {pkg: wraith/internal/mcp, desc: imports point down only}
        mcp:
          list-mode: lax
          files: ["**/internal/mcp/**", "!$test"]
          deny:
            - {pkg: wraith/internal/cli, desc: imports point down only}
        web-leaves:
          list-mode: lax
          files: ["**/internal/web/ascii/**", "**/internal/web/eventloop/**", "**/internal/web/weburl/**", "**/internal/web/wtf8/**", "!$test"]
          allow:
            - wraith/internal/engine$
            - wraith/internal/web/ascii
            - wraith/internal/web/weburl
            - wraith/internal/web/wtf8
          deny:
            - {pkg: wraith, desc: imports point down only}
        web-dom:
          list-mode: lax
          files: ["**/internal/web/dom/**", "!$test"]
          allow:
            - wraith/internal/engine$
            - wraith/internal/web/dom
            - wraith/internal/web/eventloop
            - wraith/internal/web/ascii
            - wraith/internal/web/weburl
            - wraith/internal/web/wtf8
          deny:
            - {pkg: wraith, desc: imports point down only}
        web-html:
          list-mode: lax
          files: ["**/internal/web/html/**", "!$test"]
          deny:
            - {pkg: wraith/internal/web/css, desc: imports point down only}
            - {pkg: wraith/internal/web/layout, desc: imports point down only}
            - {pkg: wraith/internal/web/paint, desc: imports point down only}
            - {pkg: wraith/internal/web/fetch, desc: imports point down only}
            - {pkg: wraith/internal/web/storage, desc: imports point down only}
        web-css:
          list-mode: lax
          files: ["**/internal/web/css/**", "!$test"]
          deny:
            - {pkg: wraith/internal/web/layout, desc: imports point down only}
            - {pkg: wraith/internal/web/paint, desc: imports point down only}
            - {pkg: wraith/internal/web/fetch, desc: imports point down only}
            - {pkg: wraith/internal/web/storage, desc: imports point down only}
        web-layout:
          list-mode: lax
          files: ["**/internal/web/layout/**", "!$test"]
          deny:
            - {pkg: wraith/internal/web/paint, desc: imports point down only}
            - {pkg: wraith/internal/web/fetch, desc: imports point down only}
            - {pkg: wraith/internal/web/storage, desc: imports point down only}
        web-below-page:
          list-mode: lax
          files: ["**/internal/web/**", "!**/internal/web/page/**", "!**/internal/web/bindings/**", "!$test"]
          deny:
            - {pkg: wraith/internal/web/page, desc: imports point down only}
        web-without-scripts:
          list-mode: lax
          files: ["**/internal/web/**", "!**/internal/web/js/**", "!**/internal/web/bindings/**", "!$test"]
          deny:
            - {pkg: wraith/internal/web/bindings, desc: imports point down only}
            - {pkg: wraith/internal/web/js, desc: imports point down only}
        web-js:
          list-mode: lax
          files: ["**/internal/web/js/**", "!$test"]
          deny:
            - {pkg: wraith/internal/web/bindings, desc: imports point down only}
        unsafe:
          list-mode: lax
          files: ["$all", "!**/internal/web/js/**", "!$test"]
          deny:
            - {pkg: unsafe, desc: only web/js touches raw memory}
            - {pkg: modernc.org/libquickjs, desc: only web/js touches raw memory}

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
