#include "check/grading/roster.hpp"
#include "grading/submissions.hpp"
#include "support/scratch.hpp"

namespace wf::test {
namespace {

constexpr const char* class_kernel =
    "__global__ void paint(uchar4* out) { out[threadIdx.x] = make_uchar4(threadIdx.x, 0, 0, 255); }\n";
constexpr const char* class_host = "int main() { uchar4* p; paint<<<1, 32>>>(p); }\n";

class Class : public ::testing::Test {
  protected:
    Class() { folder.write("solution.cu", std::string("// @launch size=32x1 block=32\n") + class_kernel); }

    /// The verdict of each row, by its path within the class.
    std::map<std::string, std::string> marks(const std::vector<std::string>& names = {"class"}) const {
        std::vector<std::string> paths;
        paths.reserve(names.size());
        for (const std::string& name : names) paths.push_back(folder / name);
        const auto rows = check::list_class(paths, folder / "solution.cu");
        std::map<std::string, std::string> verdicts;
        for (const check::Submission& row : rows) {
            const check::CheckOptions options{.reference = scene::read_source(folder / "solution.cu"),
                                              .others = check::others_work(row, rows),
                                              .own_folder = row.own_folder()};
            if (!row.passed_over.empty()) continue;
            verdicts[std::filesystem::path(row.name).lexically_relative(folder / "class")] =
                row.problem.empty() ? to_string(check::check_scene(scene::read_source(row.name), {}, options).verdict())
                                    : "nothing";
        }
        return verdicts;
    }

    using Marks = std::map<std::string, std::string>;
    Scratch folder;
};

TEST_F(Class, EachStudentsFolderGetsARow) {
    folder.write("class/ana/src/kernel.cu", class_kernel);
    folder.write("class/ana/src/main.cu", class_host);
    folder.write("class/ben/homework.zip", "PK");
    folder.write("class/chi/kernel.cu", class_kernel);
    folder.write("class/chi/main.cu", std::string("#include \"kernel.cu\"\n") + class_host);
    folder.write("class/dev/main.cu", class_host);
    folder.write("class/__MACOSX/ana/x", "");
    std::filesystem::create_directory(folder / "class/eve");
    const Marks expected{{"ana/src/kernel.cu", "pass"},
                         {"ben", "nothing"},
                         {"chi/main.cu", "pass"},
                         {"dev/main.cu", "fail"},
                         {"eve", "nothing"}};
    EXPECT_EQ(marks(), expected);
    EXPECT_EQ(marks({"class/ana", "class/ben", "class/chi", "class/dev", "class/eve"}), expected);
}

TEST_F(Class, IncludingAnothersWorkIsUngradedButASharedHeaderIsNot) {
    folder.write("handout.cuh", "#define RED threadIdx.x\n");
    folder.write("class/ana/own.cuh", "#include \"../../handout.cuh\"\n");
    const std::string kernel = edited(class_kernel, "(threadIdx.x,", "(RED,");
    folder.write("class/ana/k.cu", "#include \"own.cuh\"\n" + kernel);
    folder.write("class/ben/k.cu", "#include \"../ana/own.cuh\"\n" + kernel);
    folder.write("class/chi.cu", class_kernel);
    folder.write("class/dev.cu", std::string("#include \"chi.cu\"\n") + class_host);
    folder.write("class/eve/k.cu", std::string("#include \"inner.h\"\n") + class_kernel);
    folder.write("class/eve/inner.h", "#include <../../solution.cu>\n");
    folder.write("class/fay.cu", std::string("#define FILE \"chi.cu\"\n#include FILE\n") + class_kernel);
    EXPECT_EQ(marks(), (Marks{{"ana/k.cu", "pass"},
                              {"ben/k.cu", "ungraded"},
                              {"chi.cu", "pass"},
                              {"dev.cu", "ungraded"},
                              {"eve/k.cu", "ungraded"},
                              {"fay.cu", "ungraded"}}));
    EXPECT_EQ(marks({"class/ana/k.cu", "class/ben/k.cu"}), (Marks{{"ana/k.cu", "pass"}, {"ben/k.cu", "ungraded"}}));
}

TEST_F(Class, AFileThatOnlyIncludesAKernelIsUngradedEvenAlone) {
    folder.write("class/ana.cu", class_kernel);
    folder.write("class/ben.cu", "#include \"ana.cu\"\n");
    EXPECT_EQ(marks({"class/ben.cu"}), (Marks{{"ben.cu", "ungraded"}}));
}

TEST_F(Class, NoOtherSourceIsReadForAKernelsCaller) {
    folder.write("class/ana.cu", class_kernel);
    folder.write("class/ben.cu", edited(class_host, "32>>>", "7>>>"));
    EXPECT_EQ(marks({"class/ana.cu"}), (Marks{{"ana.cu", "pass"}}));
    EXPECT_EQ(marks(), (Marks{{"ana.cu", "pass"}, {"ben.cu", "fail"}}));
}

TEST_F(Class, AKernelIsLaunchedAsItsOwnFolderSays) {
    const std::string halves = edited(class_kernel, "threadIdx.x", "16 * blockIdx.x + threadIdx.x % 16");
    const std::string wrapper = "void draw(uchar4* p) { paint<<<2, 16>>>(p); }\n";
    const std::string program = "int main() { uchar4* p; cudaMalloc(&p, 32 * 4); draw(p); }\n";
    folder.write("class/ana/kernel.cu", halves);
    folder.write("class/ana/main.cu", wrapper + program);
    folder.write("class/ben/kernel.cu", class_kernel);
    folder.write("class/ben/main.cu", edited(wrapper, "2, 16", "1, 31") + program);
    folder.write("class/chi/kernel.cu", halves + wrapper);
    folder.write("class/chi/main.cu", "#include \"kernel.cu\"\n" + program);
    folder.write("class/dev/kernel.cu", halves);
    folder.write("class/dev/main.cu", "#include \"../eve/sizes.h\"\n" + edited(wrapper, "16", "SIDE") + program);
    folder.write("class/eve/sizes.h", "#define SIDE 16\n");
    folder.write("class/eve/kernel.cu", class_kernel);
    EXPECT_EQ(marks(), (Marks{{"ana/kernel.cu", "pass"},
                              {"ben/kernel.cu", "fail"},
                              {"chi/main.cu", "pass"},
                              {"dev/kernel.cu", "ungraded"},
                              {"eve/kernel.cu", "pass"}}));
    EXPECT_EQ(marks({"class/ana/kernel.cu", "class/ben/kernel.cu"}),
              (Marks{{"ana/kernel.cu", "pass"}, {"ben/kernel.cu", "fail"}}));
}

TEST_F(Class, ALinkToAnothersWorkIsUngraded) {
    folder.write("class/ana.cu", class_kernel);
    std::filesystem::create_symlink("ana.cu", folder / "class/ben.cu");
    std::filesystem::create_symlink("../solution.cu", folder / "class/chi.cu");
    EXPECT_EQ(marks(), (Marks{{"ana.cu", "pass"}, {"ben.cu", "ungraded"}, {"chi.cu", "ungraded"}}));
}

TEST_F(Class, ALooseFileThatIsNoCudaIsNamed) {
    for (const char* name : {"class/ana.cu", "class/ben.zip", "class/handout.cuh"}) folder.write(name, class_kernel);
    const auto rows = check::list_class({folder / "class"}, folder / "solution.cu");
    ASSERT_EQ(rows.size(), 2U);
    EXPECT_EQ(rows[1].passed_over, "it is no .cu file");
}

TEST(TimeLimit, LeavesASlowSceneUngraded) {
    const scene::Source slow = painter("for (volatile int i = 0; i >= 0; i = 1) {}");
    const inspect::Report report =
        check::check_scene(slow, {}, {.time_limit = std::chrono::milliseconds(300), .instruction_limit = ~0ULL >> 8U});
    EXPECT_TRUE(gets("ungraded", report, "time limit of 0.3 s"));
}

TEST(Csv, EndsWithTheNumberOfMismatches) {
    const std::string task = std::string("// @launch size=32x1 block=32\n") + class_kernel;
    const auto row = [&](const std::string& work) { return check::to_csv(held_to(task, work), check::Graded::yes); };
    EXPECT_THAT(check::csv_header(), ::testing::EndsWith(",sectors_per_store,mismatches\n"));
    EXPECT_THAT(row(task), ::testing::EndsWith(",0\n"));
    EXPECT_THAT(row(edited(task, "0, 0, 255", "threadIdx.x < 5 ? 9 : 0, 0, 255")), ::testing::EndsWith(",5\n"));
    EXPECT_THAT(row("oops"), ::testing::EndsWith(",,\n"));
}

}  // namespace
}  // namespace wf::test
