name: explorer:ui
kind: explorer
description: Pages, state, forms and styling
prompt: explorer-ui
rules:
  - next-pages
  - react-router-pages
  - tanstack-pages
  - vue-router-pages
  - sveltekit-pages
  - ui-libraries
tools: [list_files, read_file, search]
