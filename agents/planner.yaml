name: planner
kind: planner
description: Makes the story map
prompt: planner
