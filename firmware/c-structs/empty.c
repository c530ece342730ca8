// What is taken off the others' sizes.

int main(void) { return 0; }
