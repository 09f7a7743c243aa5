# Publishes Pitchlab for the browser, with the course and the manual's scenes.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-24.04
    # The libraries' sources come from the mirror that Debian's apt uses.
    container: debian:12
    timeout-minutes: 90
    env:
      CCACHE_DIR: /tmp/ccache
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates curl git xz-utils zstd
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: |
            /tmp/ccache
            ~/.cache/pitchlab/web-sources-*
          key: pages-${{ github.sha }}
          restore-keys: pages-
      # The answer agrees to fetching micromamba.
      - run: echo y | ./start site docs/scenes/*.json --desktop "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY#readme" -o build-web/public
      - uses: actions/upload-pages-artifact@v3
        with:
          path: build-web/public

  deploy:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
