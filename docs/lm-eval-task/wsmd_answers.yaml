task: wsmd_answers
dataset_path: json
dataset_kwargs:
  data_files:
    test: answers.jsonl
test_split: test
output_type: generate_until
doc_to_text: "Question: {{question}}\nAnswer:"
doc_to_target: reference
generation_kwargs:
  until: ["\n"]
  do_sample: false
  max_gen_toks: 24
process_results: !function scoring.process_results
metric_list:
  - metric: wsmd_similarity
    aggregation: mean
    higher_is_better: true
  - metric: wsmd_precision
    aggregation: mean
    higher_is_better: true
  - metric: wsmd_recall
    aggregation: mean
    higher_is_better: true
metadata:
  version: 1.0
  wsmd_signature: !function scoring.signature
