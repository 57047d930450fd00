# The parameters of shop.yaml in production.
Retention: 365
