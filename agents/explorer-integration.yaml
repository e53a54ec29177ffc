name: explorer:integration
kind: explorer
description: Endpoints, outside services and configuration
prompt: explorer-integration
rules:
  - express-routes
  - fastify-routes
  - hono-routes
  - nest-routes
  - next-endpoints
  - sveltekit-endpoints
  - fastapi-routes
  - flask-routes
  - django-routes
  - gin-routes
  - spring-routes
  - rails-routes
  - laravel-routes
  - openapi
  - graphql
  - services
  - queues
  - env-vars
tools: [list_files, read_file, search]
