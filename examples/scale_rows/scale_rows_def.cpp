// ScaleRows as CANN would register it. `opcheck import` and `opcheck lint --against` read this; nothing compiles it.
#include "register/op_def_registry.h"

namespace ops {
static const std::vector<ge::DataType> rowTypes = {ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT};

class ScaleRows : public OpDef {
public:
    explicit ScaleRows(const char* name) : OpDef(name)
    {
        this->Input("x").ParamType(REQUIRED).DataType(rowTypes);
        this->Input("weight").ParamType(REQUIRED).DataType(rowTypes);
        this->Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT16, ge::DT_FLOAT, ge::DT_FLOAT});
        this->Output("y").ParamType(REQUIRED).DataType(rowTypes);
        this->Output("sums").ParamType(OPTIONAL).DataType({ge::DT_FLOAT, ge::DT_FLOAT, ge::DT_FLOAT});
        this->Attr("groups").AttrType(REQUIRED).Int();
        this->Attr("sum_out").AttrType(OPTIONAL).Bool(false);
        this->AICore().AddConfig("ascend910b");
        this->AICore().AddConfig("ascend950");
    }
};

OP_ADD(ScaleRows);
} // namespace ops
