# A Makefile as written for NVIDIA's compilers.
CFLAGS = -fast -acc -ta=tesla:cc80 -Iinclude -MMD -MP
CXXFLAGS = $(CFLAGS)

program: src/main.o src/total.o libscale.a
	$(CXX) $(CXXFLAGS) src/main.o src/total.o -L. -lscale -o $@

libscale.a: src/scale.o src/times.o
	$(AR) rcs $@ $^

-include src/*.d
