name: interviewer
kind: interviewer
description: Asks what neither the goal nor the code can tell
prompt: interviewer
