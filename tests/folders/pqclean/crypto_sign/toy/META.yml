name: Toy
nistkat-sha256: 7a5f0f755cb37f3806df493343e1019eab6303d3b70ecd830858e17190ae1853
implementations:
  - name: clean
  - name: avx2
    supported_platforms:
      - architecture: x86_64
