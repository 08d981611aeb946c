// What is wrong for every argument is reported even if nothing uses the template.
// shaders: lib
// model: 6.7

template<typename T> struct Holder {
    enum Missing kind; // error: unknown enum 'Missing'
};

template<typename T> struct [raypayload] Payload {
    T fine : read(caller) : write(miss);
    T lost : read(miss) : write(closesthit); // error: no writer precedes
};
