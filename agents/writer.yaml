name: writer
kind: writer
description: Writes and mends stories, criteria and non-functional requirements
prompt: writer
