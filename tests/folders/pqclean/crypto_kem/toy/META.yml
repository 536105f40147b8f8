name: Toy
nistkat-sha256: 80903cda0c5b53e2ce50edecaa6740aaa2ef82407d480d582d1efba9ee80f42b
implementations:
  - name: clean
  - name: avx2
    supported_platforms:
      - architecture: x86_64
