// A struct can define arithmetic, comparison, subscript and call operators.
// in: 1 2 3 4
// out: -5 10 1 10 25

StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

struct Complex {
    int re, im;
    Complex operator*(Complex other) {
        Complex product = {re * other.re - im * other.im, re * other.im + im * other.re};
        return product;
    }
    bool operator==(Complex other) { return re == other.re && im == other.im; }
    int operator[](int part) { return part == 0 ? re : im; }
    int operator()(int x, int y) { return re * x + im * y; }
};

[numthreads(1, 1, 1)]
void main() {
    Complex a = {In[0], In[1]}, b = {In[2], In[3]};
    Complex c = a * b;
    Out[0] = c.re;
    Out[1] = c.im;
    Out[2] = c == b * a;
    Out[3] = c[In[0]];
    Out[4] = b(3, 4);
}
