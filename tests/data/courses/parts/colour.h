#ifndef COLOUR_H
#define COLOUR_H
#include <ostream>
#ifdef __CUDACC__
#define BOTH __host__ __device__
#else
#define BOTH
#endif

class Colour {
  public:
    Colour() = default;
    BOTH Colour(int red, int green, int blue);
    std::string name() const { return std::to_string(r); }
    unsigned char r, g, b;
};

BOTH inline Colour::Colour(int red, int green, int blue) : r(red), g(green), b{(unsigned char)blue} {}
inline std::ostream& operator<<(std::ostream& out, const Colour& colour) { return out << colour.name(); }
#endif
