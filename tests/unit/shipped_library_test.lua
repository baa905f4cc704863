-- The fixture of the public interface's tests. Sizes that are not tuned here are left to the baseline.
local t = ...

local files = require("tuning_db.support.files")
local native = require("native")

t.test("a library is tuned for the default device and shipped", function(directory)
    local database, shipped = { "--db", directory .. "/hone.db" }, os.getenv("HONE_SHIPPED")
    native.remove_tree(shipped)
    for _, shapes in ipairs({ "n=8", "n=50", "n=2,upper=0 --type s", "n=160 --type d" }) do
        t.hone(0, "tune potrf --quick --shape", shapes, database)
    end
    for _, shapes in ipairs({ "--shape n=8", "--shape n=50" }) do
        t.hone(0, "tune potrs sytrf sytrs --quick --type s,z", shapes, database)
    end
    t.hone(0, "tune asum nrm2 dot dotc iamax iamin rot rotm --quick --type s,z --shape n=64", database)
    t.hone(0, "tune gemm trsm --quick --type s,z,h", database)
    t.hone(0, "tune geqrf orgqr ormqr --quick --type s,z", database)
    t.hone(0, "tune dense2sparse sparse2dense --quick --type s", database)
    t.hone(0, "ship --no-records", database, { "--out", shipped })
    t.hone(0, "ship --no-records --pack-only --targets host", database, { "--out", shipped .. "/packs" })
    t.equal(files.read(shipped .. "/include/hone.h"), native.embedded("hone.h"))
end)
