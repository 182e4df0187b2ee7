; A large module to reduce
; The INTERESTING lines ask for a phi, and
; below it a division of two variables. Open
; the Reduce tab to cut away everything else.
; RUN: opt -passes=gvn-sink -S %s
; INTERESTING: phi i32
; INTERESTING: sdiv i32 %{{.+}}, %

%struct.Image = type { i32, i32, ptr }

define i32 @pixel_at(ptr %im, i32 %x, i32 %y) {
entry:
  %pixels = getelementptr inbounds nuw %struct.Image, ptr %im, i32 0, i32 2
  %0 = load ptr, ptr %pixels, align 8
  %height = getelementptr inbounds nuw %struct.Image, ptr %im, i32 0, i32 1
  %1 = load i32, ptr %height, align 4
  %sub = sub nsw i32 %1, 1
  %call = call i32 @clamp(i32 %y, i32 0, i32 %sub)
  %width = getelementptr inbounds nuw %struct.Image, ptr %im, i32 0, i32 0
  %2 = load i32, ptr %width, align 8
  %mul = mul nsw i32 %call, %2
  %width1 = getelementptr inbounds nuw %struct.Image, ptr %im, i32 0, i32 0
  %3 = load i32, ptr %width1, align 8
  %sub2 = sub nsw i32 %3, 1
  %call3 = call i32 @clamp(i32 %x, i32 0, i32 %sub2)
  %add = add nsw i32 %mul, %call3
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i8, ptr %0, i64 %idxprom
  %4 = load i8, ptr %arrayidx, align 1
  %conv = zext i8 %4 to i32
  ret i32 %conv
}

define internal i32 @clamp(i32 %v, i32 %low, i32 %high) {
entry:
  %cmp = icmp slt i32 %v, %low
  br i1 %cmp, label %if.then, label %if.end

if.then:
  br label %return

if.end:
  %cmp1 = icmp sgt i32 %v, %high
  br i1 %cmp1, label %if.then2, label %if.end3

if.then2:
  br label %return

if.end3:
  br label %return

return:
  %retval.0 = phi i32 [ %low, %if.then ], [ %high, %if.then2 ], [ %v, %if.end3 ]
  ret i32 %retval.0
}

define void @fill(ptr %im, i32 %value) {
entry:
  br label %for.cond

for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %width = getelementptr inbounds nuw %struct.Image, ptr %im, i32 0, i32 0
  %0 = load i32, ptr %width, align 8
  %height = getelementptr inbounds nuw %struct.Image, ptr %im, i32 0, i32 1
  %1 = load i32, ptr %height, align 4
  %mul = mul nsw i32 %0, %1
  %cmp = icmp slt i32 %i.0, %mul
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %conv = trunc i32 %value to i8
  %pixels = getelementptr inbounds nuw %struct.Image, ptr %im, i32 0, i32 2
  %2 = load ptr, ptr %pixels, align 8
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i8, ptr %2, i64 %idxprom
  store i8 %conv, ptr %arrayidx, align 1
  br label %for.inc

for.inc:
  %inc = add nsw i32 %i.0, 1
  br label %for.cond

for.end:
  ret void
}

define void @brighten(ptr %im, i32 %amount, i32 %darken) {
entry:
  br label %for.cond

for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %width = getelementptr inbounds nuw %struct.Image, ptr %im, i32 0, i32 0
  %0 = load i32, ptr %width, align 8
  %height = getelementptr inbounds nuw %struct.Image, ptr %im, i32 0, i32 1
  %1 = load i32, ptr %height, align 4
  %mul = mul nsw i32 %0, %1
  %cmp = icmp slt i32 %i.0, %mul
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %pixels = getelementptr inbounds nuw %struct.Image, ptr %im, i32 0, i32 2
  %2 = load ptr, ptr %pixels, align 8
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i8, ptr %2, i64 %idxprom
  %3 = load i8, ptr %arrayidx, align 1
  %conv = zext i8 %3 to i32
  %tobool = icmp ne i32 %darken, 0
  br i1 %tobool, label %if.then, label %if.else

if.then:
  %sub = sub nsw i32 %conv, %amount
  %call = call i32 @clamp(i32 %sub, i32 0, i32 255)
  %conv1 = trunc i32 %call to i8
  %pixels2 = getelementptr inbounds nuw %struct.Image, ptr %im, i32 0, i32 2
  %4 = load ptr, ptr %pixels2, align 8
  %idxprom3 = sext i32 %i.0 to i64
  %arrayidx4 = getelementptr inbounds i8, ptr %4, i64 %idxprom3
  store i8 %conv1, ptr %arrayidx4, align 1
  br label %if.end

if.else:
  %add = add nsw i32 %conv, %amount
  %call5 = call i32 @clamp(i32 %add, i32 0, i32 255)
  %conv6 = trunc i32 %call5 to i8
  %pixels7 = getelementptr inbounds nuw %struct.Image, ptr %im, i32 0, i32 2
  %5 = load ptr, ptr %pixels7, align 8
  %idxprom8 = sext i32 %i.0 to i64
  %arrayidx9 = getelementptr inbounds i8, ptr %5, i64 %idxprom8
  store i8 %conv6, ptr %arrayidx9, align 1
  br label %if.end

if.end:
  br label %for.inc

for.inc:
  %inc = add nsw i32 %i.0, 1
  br label %for.cond

for.end:
  ret void
}

define void @histogram(ptr %im, ptr %counts) {
entry:
  br label %for.cond

for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i.0, 256
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %counts, i64 %idxprom
  store i32 0, ptr %arrayidx, align 4
  br label %for.inc

for.inc:
  %inc = add nsw i32 %i.0, 1
  br label %for.cond

for.end:
  br label %for.cond2

for.cond2:
  %i1.0 = phi i32 [ 0, %for.end ], [ %inc11, %for.inc10 ]
  %width = getelementptr inbounds nuw %struct.Image, ptr %im, i32 0, i32 0
  %0 = load i32, ptr %width, align 8
  %height = getelementptr inbounds nuw %struct.Image, ptr %im, i32 0, i32 1
  %1 = load i32, ptr %height, align 4
  %mul = mul nsw i32 %0, %1
  %cmp3 = icmp slt i32 %i1.0, %mul
  br i1 %cmp3, label %for.body4, label %for.end12

for.body4:
  %pixels = getelementptr inbounds nuw %struct.Image, ptr %im, i32 0, i32 2
  %2 = load ptr, ptr %pixels, align 8
  %idxprom5 = sext i32 %i1.0 to i64
  %arrayidx6 = getelementptr inbounds i8, ptr %2, i64 %idxprom5
  %3 = load i8, ptr %arrayidx6, align 1
  %idxprom7 = zext i8 %3 to i64
  %arrayidx8 = getelementptr inbounds nuw i32, ptr %counts, i64 %idxprom7
  %4 = load i32, ptr %arrayidx8, align 4
  %inc9 = add nsw i32 %4, 1
  store i32 %inc9, ptr %arrayidx8, align 4
  br label %for.inc10

for.inc10:
  %inc11 = add nsw i32 %i1.0, 1
  br label %for.cond2

for.end12:
  ret void
}

define i32 @median(ptr %counts, i32 %total) {
entry:
  br label %for.cond

for.cond:
  %seen.0 = phi i32 [ 0, %entry ], [ %add, %for.inc ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i.0, 256
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %counts, i64 %idxprom
  %0 = load i32, ptr %arrayidx, align 4
  %add = add nsw i32 %seen.0, %0
  %mul = mul nsw i32 2, %add
  %cmp1 = icmp sge i32 %mul, %total
  br i1 %cmp1, label %if.then, label %if.end

if.then:
  br label %return

if.end:
  br label %for.inc

for.inc:
  %inc = add nsw i32 %i.0, 1
  br label %for.cond

for.end:
  call void @report(i32 1)
  br label %return

return:
  %retval.0 = phi i32 [ %i.0, %if.then ], [ -1, %for.end ]
  ret i32 %retval.0
}

declare void @report(i32)

define void @blur(ptr %in, ptr %out, i32 %radius) {
entry:
  br label %for.cond

for.cond:
  %y.0 = phi i32 [ 0, %entry ], [ %inc23, %for.inc22 ]
  %height = getelementptr inbounds nuw %struct.Image, ptr %in, i32 0, i32 1
  %0 = load i32, ptr %height, align 4
  %cmp = icmp slt i32 %y.0, %0
  br i1 %cmp, label %for.body, label %for.end24

for.body:
  br label %for.cond1

for.cond1:
  %x.0 = phi i32 [ 0, %for.body ], [ %inc20, %for.inc19 ]
  %width = getelementptr inbounds nuw %struct.Image, ptr %in, i32 0, i32 0
  %1 = load i32, ptr %width, align 8
  %cmp2 = icmp slt i32 %x.0, %1
  br i1 %cmp2, label %for.body3, label %for.end21

for.body3:
  %sub = sub nsw i32 0, %radius
  br label %for.cond4

for.cond4:
  %sum.0 = phi i32 [ 0, %for.body3 ], [ %sum.1, %for.inc14 ]
  %n.0 = phi i32 [ 0, %for.body3 ], [ %n.1, %for.inc14 ]
  %dy.0 = phi i32 [ %sub, %for.body3 ], [ %inc15, %for.inc14 ]
  %cmp5 = icmp sle i32 %dy.0, %radius
  br i1 %cmp5, label %for.body6, label %for.end16

for.body6:
  %sub7 = sub nsw i32 0, %radius
  br label %for.cond8

for.cond8:
  %sum.1 = phi i32 [ %sum.0, %for.body6 ], [ %add12, %for.inc ]
  %n.1 = phi i32 [ %n.0, %for.body6 ], [ %inc, %for.inc ]
  %dx.0 = phi i32 [ %sub7, %for.body6 ], [ %inc13, %for.inc ]
  %cmp9 = icmp sle i32 %dx.0, %radius
  br i1 %cmp9, label %for.body10, label %for.end

for.body10:
  %add = add nsw i32 %x.0, %dx.0
  %add11 = add nsw i32 %y.0, %dy.0
  %call = call i32 @pixel_at(ptr %in, i32 %add, i32 %add11)
  %add12 = add nsw i32 %sum.1, %call
  %inc = add nsw i32 %n.1, 1
  br label %for.inc

for.inc:
  %inc13 = add nsw i32 %dx.0, 1
  br label %for.cond8

for.end:
  br label %for.inc14

for.inc14:
  %inc15 = add nsw i32 %dy.0, 1
  br label %for.cond4

for.end16:
  %div = sdiv i32 %sum.0, %n.0
  %conv = trunc i32 %div to i8
  %pixels = getelementptr inbounds nuw %struct.Image, ptr %out, i32 0, i32 2
  %2 = load ptr, ptr %pixels, align 8
  %width17 = getelementptr inbounds nuw %struct.Image, ptr %out, i32 0, i32 0
  %3 = load i32, ptr %width17, align 8
  %mul = mul nsw i32 %y.0, %3
  %add18 = add nsw i32 %mul, %x.0
  %idxprom = sext i32 %add18 to i64
  %arrayidx = getelementptr inbounds i8, ptr %2, i64 %idxprom
  store i8 %conv, ptr %arrayidx, align 1
  br label %for.inc19

for.inc19:
  %inc20 = add nsw i32 %x.0, 1
  br label %for.cond1

for.end21:
  br label %for.inc22

for.inc22:
  %inc23 = add nsw i32 %y.0, 1
  br label %for.cond

for.end24:
  ret void
}

define void @edges(ptr %in, ptr %out, i32 %threshold) {
entry:
  br label %for.cond

for.cond:
  %y.0 = phi i32 [ 0, %entry ], [ %inc24, %for.inc23 ]
  %height = getelementptr inbounds nuw %struct.Image, ptr %in, i32 0, i32 1
  %0 = load i32, ptr %height, align 4
  %cmp = icmp slt i32 %y.0, %0
  br i1 %cmp, label %for.body, label %for.end25

for.body:
  br label %for.cond1

for.cond1:
  %x.0 = phi i32 [ 0, %for.body ], [ %inc, %for.inc ]
  %width = getelementptr inbounds nuw %struct.Image, ptr %in, i32 0, i32 0
  %1 = load i32, ptr %width, align 8
  %cmp2 = icmp slt i32 %x.0, %1
  br i1 %cmp2, label %for.body3, label %for.end

for.body3:
  %add = add nsw i32 %x.0, 1
  %call = call i32 @pixel_at(ptr %in, i32 %add, i32 %y.0)
  %sub = sub nsw i32 %x.0, 1
  %call4 = call i32 @pixel_at(ptr %in, i32 %sub, i32 %y.0)
  %sub5 = sub nsw i32 %call, %call4
  %add6 = add nsw i32 %y.0, 1
  %call7 = call i32 @pixel_at(ptr %in, i32 %x.0, i32 %add6)
  %sub8 = sub nsw i32 %y.0, 1
  %call9 = call i32 @pixel_at(ptr %in, i32 %x.0, i32 %sub8)
  %sub10 = sub nsw i32 %call7, %call9
  %mul = mul nsw i32 %sub5, %sub5
  %mul11 = mul nsw i32 %sub10, %sub10
  %add12 = add nsw i32 %mul, %mul11
  %cmp13 = icmp sgt i32 %add12, %threshold
  br i1 %cmp13, label %if.then, label %if.else

if.then:
  %pixels = getelementptr inbounds nuw %struct.Image, ptr %out, i32 0, i32 2
  %2 = load ptr, ptr %pixels, align 8
  %width14 = getelementptr inbounds nuw %struct.Image, ptr %out, i32 0, i32 0
  %3 = load i32, ptr %width14, align 8
  %mul15 = mul nsw i32 %y.0, %3
  %add16 = add nsw i32 %mul15, %x.0
  %idxprom = sext i32 %add16 to i64
  %arrayidx = getelementptr inbounds i8, ptr %2, i64 %idxprom
  store i8 -1, ptr %arrayidx, align 1
  br label %if.end

if.else:
  %pixels17 = getelementptr inbounds nuw %struct.Image, ptr %out, i32 0, i32 2
  %4 = load ptr, ptr %pixels17, align 8
  %width18 = getelementptr inbounds nuw %struct.Image, ptr %out, i32 0, i32 0
  %5 = load i32, ptr %width18, align 8
  %mul19 = mul nsw i32 %y.0, %5
  %add20 = add nsw i32 %mul19, %x.0
  %idxprom21 = sext i32 %add20 to i64
  %arrayidx22 = getelementptr inbounds i8, ptr %4, i64 %idxprom21
  store i8 0, ptr %arrayidx22, align 1
  br label %if.end

if.end:
  br label %for.inc

for.inc:
  %inc = add nsw i32 %x.0, 1
  br label %for.cond1

for.end:
  br label %for.inc23

for.inc23:
  %inc24 = add nsw i32 %y.0, 1
  br label %for.cond

for.end25:
  ret void
}

define void @mirror(ptr %im) {
entry:
  br label %for.cond

for.cond:
  %y.0 = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %height = getelementptr inbounds nuw %struct.Image, ptr %im, i32 0, i32 1
  %0 = load i32, ptr %height, align 4
  %cmp = icmp slt i32 %y.0, %0
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %pixels = getelementptr inbounds nuw %struct.Image, ptr %im, i32 0, i32 2
  %1 = load ptr, ptr %pixels, align 8
  %width = getelementptr inbounds nuw %struct.Image, ptr %im, i32 0, i32 0
  %2 = load i32, ptr %width, align 8
  %mul = mul nsw i32 %y.0, %2
  %idx.ext = sext i32 %mul to i64
  %add.ptr = getelementptr inbounds i8, ptr %1, i64 %idx.ext
  %width1 = getelementptr inbounds nuw %struct.Image, ptr %im, i32 0, i32 0
  %3 = load i32, ptr %width1, align 8
  %idx.ext2 = sext i32 %3 to i64
  %add.ptr3 = getelementptr inbounds i8, ptr %add.ptr, i64 %idx.ext2
  %add.ptr4 = getelementptr inbounds i8, ptr %add.ptr3, i64 -1
  br label %while.cond

while.cond:
  %a.0 = phi ptr [ %add.ptr, %for.body ], [ %incdec.ptr, %while.body ]
  %b.0 = phi ptr [ %add.ptr4, %for.body ], [ %incdec.ptr6, %while.body ]
  %cmp5 = icmp ult ptr %a.0, %b.0
  br i1 %cmp5, label %while.body, label %while.end

while.body:
  %4 = load i8, ptr %a.0, align 1
  %5 = load i8, ptr %b.0, align 1
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %a.0, i32 1
  store i8 %5, ptr %a.0, align 1
  %incdec.ptr6 = getelementptr inbounds i8, ptr %b.0, i32 -1
  store i8 %4, ptr %b.0, align 1
  br label %while.cond

while.end:
  br label %for.inc

for.inc:
  %inc = add nsw i32 %y.0, 1
  br label %for.cond

for.end:
  ret void
}

define i32 @apply(ptr %im, ptr %spare, i32 %op, i32 %amount) {
entry:
  %counts = alloca [256 x i32], align 16
  switch i32 %op, label %sw.default [
    i32 0, label %sw.bb
    i32 1, label %sw.bb1
    i32 2, label %sw.bb2
    i32 3, label %sw.bb3
    i32 4, label %sw.bb4
  ]

sw.bb:
  call void @fill(ptr %im, i32 %amount)
  br label %sw.epilog

sw.bb1:
  call void @brighten(ptr %im, i32 %amount, i32 0)
  br label %sw.epilog

sw.bb2:
  call void @blur(ptr %im, ptr %spare, i32 %amount)
  br label %sw.epilog

sw.bb3:
  call void @edges(ptr %im, ptr %spare, i32 %amount)
  br label %sw.epilog

sw.bb4:
  call void @mirror(ptr %im)
  br label %sw.epilog

sw.default:
  call void @report(i32 %op)
  br label %return

sw.epilog:
  %arraydecay = getelementptr inbounds [256 x i32], ptr %counts, i64 0, i64 0
  call void @histogram(ptr %im, ptr %arraydecay)
  %arraydecay5 = getelementptr inbounds [256 x i32], ptr %counts, i64 0, i64 0
  %width = getelementptr inbounds nuw %struct.Image, ptr %im, i32 0, i32 0
  %0 = load i32, ptr %width, align 8
  %height = getelementptr inbounds nuw %struct.Image, ptr %im, i32 0, i32 1
  %1 = load i32, ptr %height, align 4
  %mul = mul nsw i32 %0, %1
  %call = call i32 @median(ptr %arraydecay5, i32 %mul)
  br label %return

return:
  %retval.0 = phi i32 [ -1, %sw.default ], [ %call, %sw.epilog ]
  ret i32 %retval.0
}
