#include "play/evidence.hpp"
#include "support/scratch.hpp"

namespace wf::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Passed = std::pair<double, Origin>;

class HostClasses : public EvidenceTest {
  protected:
    /// What the kernel is given as `zoom`. `LAUNCH(x)` passes it.
    static Passed zoom_in(std::string_view host) {
        const std::string text = per_pixel("float* out, double zoom", "out[i] = zoom * x;") +
                                 "#define LAUNCH(z) paint<<<dim3(5, 3), dim3(8, 8)>>>(p, z, 37, 21)\n" +
                                 std::string(host);
        const scene::Control control = compile::build(cuda(text))->scene.controls.at(0);
        return {control.initial.at(0), control.origin};
    }
};
WF_ON_BACKENDS(HostClasses);

TEST_P(HostClasses, AMemberIsReadFromItsDefaultOrItsConstructor) {
    const Passed read{2.5, Origin::read};
    EXPECT_EQ(zoom_in("struct App { double scale = 2.5; void draw() { LAUNCH(scale); } };\n"
                      "int main() { App app; app.draw(); }"),
              read);
    EXPECT_EQ(zoom_in("class App { int n; double scale; public: App(int count, double s) : n(count), scale(s / 2) {}\n"
                      "void draw(); };\nvoid App::draw() { LAUNCH(this->scale); }\n"
                      "int main() { auto app = std::make_unique<App>(7, 5.0); app->draw(); }"),
              read);
    EXPECT_EQ(zoom_in("struct App { double scale; App(double scale = 2.5) { this->scale = scale; }\n"
                      "void unused() { scale = 9; } };\nint main() { App app; LAUNCH(app.scale); }"),
              read);
}

TEST_P(HostClasses, LocalsParametersAndGettersWorkWithinAClass) {
    EXPECT_EQ(zoom_in("struct View { double span = 5; double half() const { return span / 2; } };\n"
                      "struct App { View view; void draw(int times) { double z = times * view.half(); LAUNCH(z); } };\n"
                      "int main() { App app; app.draw(3); }"),
              (Passed{7.5, Origin::read}));
}

TEST_P(HostClasses, AMemberThatMayHoldSomethingElseIsAGuess) {
    const Passed guess{2.5, Origin::guessed};
    const std::string app =
        "struct App { double scale; App(double s) : scale(s) {} void set(double to) { scale = to; }\n"
        "void ask() { std::cin >> scale; } void draw() { LAUNCH(scale); } };\n";
    EXPECT_EQ(zoom_in(app + "int main() { App app(2.5); app.set(4); app.draw(); }"), guess);
    EXPECT_EQ(zoom_in(app + "int main() { App app(2.5); app.ask(); app.draw(); }"), guess);
    EXPECT_EQ(zoom_in(app + "int main() { App one(2.5); App other(4); other.draw(); }"), guess);
}

TEST_P(HostClasses, AFunctionsOwnVariableIsNotTheGlobalOrTheMemberOfItsName) {
    EXPECT_EQ(
        zoom_in("struct App { double scale = 2.5; void draw() { double scale = ask(); LAUNCH(scale); } };").second,
        Origin::guessed);
    EXPECT_EQ(zoom_in("double scale = 2.5;\nvoid draw(double scale) { LAUNCH(scale); }"),
              (Passed{2.5, Origin::guessed}));
}

TEST_P(HostClasses, TheCallerMayBeAMethodInAnotherFile) {
    const Scratch folder;
    folder.write("paint.cu", per_pixel("uchar4* out, int blue", "out[i] = make_uchar4(x, y, blue, 0);") +
                                 "void draw(int blue) { paint<<<dim3(5, 3), dim3(8, 8)>>>(p, blue, 37, 21); }");
    folder.write("app.cpp", "struct App { int shade = 51; void run() { draw(shade); } };\nint main() { App().run(); }");
    const Painted result = painted(scene::read_source(folder / "paint.cu"));
    EXPECT_TRUE(same_picture(result.image, ramps(small, 51)));
    EXPECT_THAT(guessed(result.scene), IsEmpty());
}

TEST_P(HostClasses, AProgramThatCallsTheCpusVersionIsNoCaller) {
    const Scratch folder;
    folder.write("paint.cu", per_pixel("uchar4* out, int blue", "out[i] = make_uchar4(x, y, blue, 0);"));
    folder.write("main.cpp", "int main() { paint(p, 9, 37, 21); }");
    folder.write("main.cu", "int main() { paint<<<dim3(5, 3), dim3(8, 8)>>>(p, 51, 37, 21); }");
    const Painted result = painted(scene::read_source(folder / "paint.cu"));
    EXPECT_THAT(result.scene.callers, ElementsAre(folder / "main.cu"));
    EXPECT_TRUE(same_picture(result.image, ramps(small, 51)));
}

TEST_P(HostClasses, AMemberThatPrintsToAStreamIsLeftOut) {
    const std::string type =
        "template <class T> struct Shade { T blue;\n"
        "__host__ __device__ friend std::ostream& operator<<(std::ostream& to, const Shade&) { return to; } };\n";
    const std::string kernel = per_pixel("uchar4* out", "out[i] = make_uchar4(x, y, Shade<int>{51}.blue, 0);");
    EXPECT_TRUE(same_picture(painted(cuda(type + kernel), {.size = small}).image, ramps(small, 51)));
}

}  // namespace
}  // namespace wf::test
