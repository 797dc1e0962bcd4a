networks:
  - name: prod
    cidr: 10.0.0.0/16
    subnets:
      - { name: apps, prefix_length: 20 }
      - { name: db, prefix_length: 24 }
      - { name: transit, prefix_length: 28 }
    rules: # The first that matches wins.
      - { name: https, port: 443, action: allow }
      - { name: deny-all, port: 0, action: deny }
  - name: dev
    cidr: 10.1.0.0/16
    subnets:
      - { name: apps, prefix_length: 22 }
    rules: []
