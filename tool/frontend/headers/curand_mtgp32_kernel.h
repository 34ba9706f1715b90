// Clang's wrapper includes this header of cuRAND, which a toolkit need not have.
