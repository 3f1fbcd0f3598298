// What C's brief form of a remote index adds does not show in Clang's messages.
// RUN: %yonder-cc -fsyntax-only -Xclang -verify %s
__symmetric int x;
void act(void);

// clang-format off
void forget(int pe) {
    act() // expected-error {{expected ';' after expression}}
    x[[pe]] = 1;
    x[[pe]] = 2 // expected-error {{expected ';' after expression}}
    x[[pe]] = 3;
}

// expected-note@+2 {{evaluates to}}
// expected-error@+1 {{'sizeof ((x)[[0]]) + sizeof (&(x)) == 3'}}
_Static_assert(sizeof(x[[0]]) + sizeof(&(x)) == 3, "");
